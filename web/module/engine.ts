import { Library } from "./library.js";
import { Rules } from "./rules.js";

/** Every call is synchronous, so a page should load the engine in a worker. */
export class Engine {
  /** The names of the built-in strategies, weakest first. */
  readonly strategies: readonly string[];
  readonly #library: Library;

  /** @internal */
  constructor(library: Library) {
    this.#library = library;
    const names: string[] = [];
    for (let name = library.text("strategy", 0); name; ) {
      names.push(name);
      name = library.text("strategy", names.length);
    }
    this.strategies = names;
  }

  /**
   * Reads rules such as "10x10 5,4,3,3,2 allowed reveal single". The parts may come in any order,
   * and those that are left out are as in that example.
   */
  rules(text = ""): Rules {
    return new Rules(this.#library, text);
  }
}

async function bytesAt(url: URL | string): Promise<BufferSource> {
  // Unlike an import, this does not make a bundler look for Node's modules.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files && !/^(https?|data|blob):/.test(String(url))) {
    return files.readFile(String(url).startsWith("file:") ? new URL(url) : url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`could not load ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

/**
 * Loads the engine. By default it reads battlesim.wasm from beside this module. If your bundler
 * does not copy that file, pass its address, its bytes, or the compiled module.
 */
export async function load(
  source: URL | string | BufferSource | WebAssembly.Module = new URL(
    "./battlesim.wasm",
    import.meta.url,
  ),
): Promise<Engine> {
  const code = typeof source === "string" || source instanceof URL ? await bytesAt(source) : source;
  const compiled =
    code instanceof WebAssembly.Module ? code : await WebAssembly.compile(code as BufferSource);
  return new Engine(new Library(await WebAssembly.instantiate(compiled)));
}
