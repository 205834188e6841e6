// Loads ES modules from text, so that the player needs no build step and no server.
// assets.py defines SOURCES, a map from file name to text, just above this.

const moduleUrls = new Map();

/** @param {string} name */
function moduleUrl(name) {
  if (!moduleUrls.has(name)) {
    const relativeImport = /^((?:import|\} from) [^"\n]*)"(\.[^"]+)"/gm;
    const resolved = (path) => new URL(path, `file:///${name}`).pathname.slice(1);
    const source = SOURCES[name].replace(relativeImport, (_, head, path) => `${head}"${moduleUrl(resolved(path))}"`);
    const blob = new Blob([source, `\n//# sourceURL=crawlviz/${name}`], { type: "text/javascript" });
    moduleUrls.set(name, URL.createObjectURL(blob));
  }
  return moduleUrls.get(name);
}

const loadModule = (name) => import(moduleUrl(name));
