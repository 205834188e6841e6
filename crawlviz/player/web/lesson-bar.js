// A lesson: its question, what to say at each stop, and an answer that is hidden until asked for.
import { closeButton, el, reuseChildren, setText } from "./dom.js";
import { say } from "./words/messages.js";

export class LessonBar {
  #answerShown = false;
  #stop = undefined;

  constructor(player) {
    this.player = player;
    this.title = el("h2");
    this.text = el("p", { "aria-live": "polite" });
    this.answer = el("p.answer");
    this.withheld = el("small");
    this.tries = el("div.tries");
    this.back = el("button", { onclick: () => this.moveStop(-1) }, say("lesson.back"));
    this.next = el("button.primary", { title: say("lesson.next_help"), onclick: () => this.moveStop(1) }, say("lesson.next"));
    this.reveal = el("button", { title: say("lesson.answer_help"), onclick: () => this.toggleAnswer() });
    const close = player.request && closeButton(say("lesson.end"), () => player.request({ action: "closeLesson" }));
    const header = el("header", {}, this.title, this.withheld, close);
    const controls = el("div.controls", {}, this.back, this.next, this.reveal, this.tries);
    this.root = el("section.lesson", { "aria-label": say("lesson.label"), hidden: "" }, header, this.text, this.answer, controls);
  }

  get stops() {
    return this.player.data.lesson?.stops ?? [];
  }

  /** The step of the next stop, if there is one. */
  get nextStop() {
    return this.stops.find(({ step }) => step > this.player.step)?.step;
  }

  load(isNew) {
    if (isNew) this.#answerShown = false;
  }

  moveStop(direction) {
    if (!this.player.data.lesson) return;
    const previous = this.stops.findLast(({ step }) => step < this.player.step)?.step ?? 0;
    this.player.transport.jump(direction > 0 ? (this.nextStop ?? Infinity) : previous);
  }

  toggleAnswer() {
    this.#answerShown = !this.#answerShown;
    this.player.draw();
  }

  draw({ step }) {
    const { data, request, panels, replay } = this.player;
    const { lesson } = data;
    if (this.root.hidden !== !lesson) this.root.hidden = !lesson;
    if (!lesson) return;
    const at = this.stops.findIndex((stop) => stop.step === step);
    const stop = this.stops[at];
    const coming = stop ?? this.stops.find((each) => each.step > step);
    if (coming?.method && coming.step !== this.#stop) panels.reveal(coming.method);
    this.#stop = coming?.step;

    setText(this.title, stop ? say("lesson.at_stop", { ...lesson, stop: at + 1, stops: this.stops.length }) : lesson.title);
    setText(this.text, stop && !this.#answerShown ? stop.text : lesson.question);
    this.text.classList.toggle("question", !stop || this.#answerShown);
    setText(this.answer, lesson.answer);
    this.answer.hidden = !this.#answerShown;
    setText(this.reveal, this.#answerShown ? say("lesson.hide") : say("lesson.show"));
    setText(this.withheld, lesson.withheld ? say("lesson.withheld") : "");
    this.back.disabled = step === 0;
    this.next.disabled = step === replay.lastStep;
    reuseChildren(this.tries, request ? lesson.tries.length : 0, () => el("button")).forEach((button, i) => {
      setText(button, lesson.tries[i].label);
      button.onclick = () => {
        this.player.transport.jump(0);
        request({ action: "changeSettings", settings: lesson.tries[i].settings });
      };
    });
  }
}
