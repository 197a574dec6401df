// The types of the imports that pack.js provides.

/** The library as WebAssembly, from `compile_library` in build.sh. */
declare module "wasm:library" {
  export interface Library {
    ccall(name: string, result: "string", types: string[], values: unknown[]): string;
    ccall(name: string, result: "number" | null, types: string[], values: unknown[]): number;
    UTF8ToString(address: number): string;
    stringToUTF8(text: string, address: number, capacity: number): void;
    lengthBytesUTF8(text: string): number;
    _malloc(bytes: number): number;
    _free(address: number): void;
    HEAPF64: Float64Array;
    HEAPU8: Uint8Array;
  }
  export default function loadLibrary(options?: object): Promise<Library>;
}

/** A module and all that it imports, as the text of one script for a worker. */
declare module "worker:*" {
  const script: string;
  export default script;
}

/** A file's text. */
declare module "text:*" {
  const text: string;
  export default text;
}

/** The text of each .routh file below a folder, by its path from there. */
declare module "texts:*" {
  const texts: Record<string, string>;
  export default texts;
}
