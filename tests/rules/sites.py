"""Sites that serve one page under many URLs. Each is a core of ordinary pages, with some faults added."""

import calendar
import html
import random
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import count
from urllib.parse import parse_qsl, quote, urlencode

from tests.live.web_site import redirect, reply, serve_site

FILTERS = ["red", "blue", "small", "large", "new", "sale"]


def prose(seed):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(15))


class Site:
    """A fault is a method that gives the text and the links of its own pages, or a branch of `dress`."""

    def __init__(self, faults, lists=4, articles=8):
        self.faults, self.lists, self.articles = faults, lists, articles
        self.served, self.responses = set(), count()
        self.doors = [door for fault, door in DOORS.items() if fault in faults]
        self.wanted = {"home", "about", *(f"list {n}" for n in range(1, lists + 1))}
        self.wanted |= {f"item {n}" for n in range(3 * lists)} | {f"article {n}" for n in range(articles)}
        self.wanted |= {name for fault in faults for name in ALSO_WANTED.get(fault, [])}

    def get(self, target, default):
        """Stands in for the dict of routes."""
        path, _, query = target.partition("?")
        path = path.partition(";")[0]
        if "session_folder" in self.faults and path.startswith("/(S("):
            path = "/" + path.split("/", 2)[2]
        if "slash_redirect" in self.faults and path == "/about":
            return redirect("/about/")
        pairs = [(name, value) for name, value in parse_qsl(query) if name not in ("sid", "s", "t", "from")]
        pairs = [pair for pair in pairs if not pair[0].startswith("utm_")]
        handler = getattr(self, "at_" + (path.split("/")[1].partition(".")[0] or "index"), None)
        if handler is None:
            return default
        name, text, links = handler(path, pairs)
        self.served.add(name)
        number = next(self.responses)
        token = f"{random.Random(number).getrandbits(64):016x}"
        if "clocks" in self.faults or ("clock" in self.faults and name == "about"):
            text += f" It is 12:{number // 60}:{number % 60}"
        links = [self.dress(link, token, name) for link in ["/", *links, "/list", "/about"]]
        anchors = "".join(f'<a href="{html.escape(link)}">go</a>' for link in links)
        return reply(body=f"<p>{prose('menu')} {text}</p>{anchors}".encode())

    def dress(self, link, token, source):
        path, _, query = link.partition("?")
        extra = {
            "sid": f"sid={token}",
            "two_ids": f"s={token}&t={token[::-1]}",
            "tracking": f"utm_source={quote(source)}&utm_medium=web",
            "referrer": f"from={quote(source)}",
        }
        query = "&".join(filter(None, [query, *(extra[each] for each in extra if each in self.faults)]))
        if "jsessionid" in self.faults:
            path += f";jsessionid={token.upper()}"
        if "session_folder" in self.faults:
            path = f"/(S({token})){path}"
        return f"{path}?{query}" if query else path

    def at_index(self, path, pairs):
        return "home", prose("home"), [*self.doors, "/article/0"]

    def at_about(self, path, pairs):
        return "about", prose("about"), ["/about/"] * ("slash_redirect" in self.faults)

    def at_list(self, path, pairs):
        page = int(dict(pairs).get("page", 1))
        links = [f"/item?id={n}" for n in range(3 * page - 3, 3 * page) if page <= self.lists]
        links += [f"/list?page={page + 1}"] * (page < self.lists or "endless_list" in self.faults)
        return f"list {page}", f"Page {page}", links + [f"/list?page={page - 1}"] * (page > 1)

    def at_item(self, path, pairs):
        name = f"item {dict(pairs)['id']}"
        return name, name, []

    def at_article(self, path, pairs):
        number = int(path.split("/")[2])
        return f"article {number}", prose(number), [f"/article/{number + 1}"] * (number + 1 < self.articles)

    def at_search(self, path, pairs):
        echo = urlencode(pairs) if "q_shown" in self.faults or "q_counts" in self.faults else ""
        more = ("q", len(pairs) if "q_counts" in self.faults else "x")
        return "search", f"Search {echo}", [f"/search?{urlencode([*pairs, more])}"]

    def at_news(self, path, pairs):
        query = html.escape(urlencode(pairs, safe=";"))
        echo = query if "amp_shown" in self.faults else ""
        return "news", f"News {echo}", [f"/news?{query}" + "&amp;view=all" * ("amp" in self.faults)]

    def at_login(self, path, pairs):
        return "login", "Log in", [f"/login?{urlencode({'next': f'/login?{urlencode(pairs)}'})}"]

    def at_shop(self, path, pairs):
        chosen = [name for name, _ in pairs]
        name = " ".join(["shop", *sorted(chosen)]) if "real_filters" in self.faults else "shop"
        links = [f"/shop?{urlencode([*pairs, (each, 1)])}" for each in FILTERS if each not in chosen]
        return (
            name,
            name,
            links + [f"/shop?{urlencode([p for p in pairs if p[0] != each])}" for each in chosen],
        )

    def at_tags(self, path, pairs):
        chosen = [value for _, value in pairs]
        name = " ".join(["tags", *sorted(chosen)])
        return name, name, [f"/tags?{urlencode([*pairs, ('f', f)])}" for f in FILTERS if f not in chosen]

    def at_docs(self, path, pairs):
        echo = path if "path_shown" in self.faults else ""
        return "docs", f"Docs {echo}", ["a/b/" if "path_shown" in self.faults else "more/"]

    def at_maze(self, path, pairs):
        return "maze", f"Level {path.count('/')}", [f"{path}{path.count('/')}/"]

    def at_calendar(self, path, pairs):
        year, month = map(int, dict(pairs).get("month", "2026-11").split("-"))
        links = [f"/calendar?month={y}-{m:02}" for y, m in neighbours(year, month)]
        links = links[1:] if "onward" in self.faults else links
        if "events" in self.faults and (year, month) in ((2026, 12), (2027, 2), (2027, 5)):
            links.append(f"/event/{calendar.month_name[month]}")
        return f"{year}-{month}", calendar.month(year, month), links

    def at_event(self, path, pairs):
        return path, prose(path), []

    def at_diary(self, path, pairs):
        year, month, *day = map(int, path.split("/")[2:])
        if day:
            return path, f"Nothing on {path}", []
        days = [f"{path}/{day}" for day in (1, 15)]
        return (
            path,
            calendar.month(year, month),
            [*days, *(f"/diary/{y}/{m}" for y, m in neighbours(year, month))],
        )

    def at_rota(self, path, pairs):
        year, month = int(dict(pairs)["y"]), int(dict(pairs)["m"])
        return "rota", calendar.month(year, month), [f"/rota?m={m}&y={y}" for y, m in neighbours(year, month)]

    def at_day(self, path, pairs):
        day = date.fromisoformat(path.split("/")[2])
        return "day", f"{day:%A %d %B %Y}", [f"/day/{day + timedelta(1)}"]

    def at_blog(self, path, pairs):
        day = date.fromisoformat(path.split("/")[2])
        return path, prose(path), [f"/blog/{day + timedelta(1)}"] * (day.day < 25)


def neighbours(year, month):
    return [(n // 12, n % 12 + 1) for n in (year * 12 + month - 2, year * 12 + month)]


def combinations(word):
    chosen = ([each for i, each in enumerate(FILTERS) if bits >> i & 1] for bits in range(64))
    return [" ".join([word, *sorted(each)]) for each in chosen]


DOORS = {
    **dict.fromkeys(["q", "q_shown", "q_counts"], "/search?q=x"),
    **dict.fromkeys(["amp", "amp_shown"], "/news?a=1&b=2"),
    **dict.fromkeys(["filters", "real_filters"], "/shop"),
    **dict.fromkeys(["path", "path_shown"], "/docs/"),
    **dict.fromkeys(["calendar", "events"], "/calendar?month=2026-11"),
    "onward": "/calendar",
    "maze": "/maze/",
    "nested": "/login",
    "tags": "/tags",
    "diary": "/diary/2026/11",
    "rota": "/rota?m=11&y=2026",
    "days": "/day/2026-12-30",
    "blog": "/blog/2026-01-01",
    "index": "/index.html",
}
ALSO_WANTED = {
    **{fault: ["search"] for fault in ("q", "q_shown", "q_counts")},
    **{fault: ["news"] for fault in ("amp", "amp_shown")},
    **{fault: ["docs"] for fault in ("path", "path_shown")},
    "filters": ["shop"],
    "real_filters": combinations("shop"),
    "tags": combinations("tags"),
    "calendar": ["2026-11"],
    "events": ["/event/December", "/event/February", "/event/May"],
    "blog": [f"/blog/2026-01-{day:02}" for day in range(1, 26)],
}


@contextmanager
def serving(faults, **sizes):
    with serve_site() as server:
        server.routes = Site(faults.split(), **sizes)
        yield server
