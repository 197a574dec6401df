// What interface.cpp answers. Numbers are in SI units and rad.

/** A place in the text: from 1, in code points. */
export interface Place { line: number; column: number; length: number }

/** Why there is no answer. A fault in the text has a place. */
export interface Refusal extends Partial<Place> { error: string }

/** Its place is that of its value. */
export interface Parameter extends Place {
  name: string;
  value: number;
  range: [number, number] | null;
  isInDegrees: boolean;
  isWhole: boolean;
  remark: string;
}

export interface Model {
  title: string;
  description: string;
  parameters: Parameter[];
  duration: number;
  /** Each as "text:line:column: words". */
  warnings: string[];
}

export interface Motion {
  /** Of the columns: t, the coordinates, their rates, three energies and the outputs. */
  names: string[];
  /** The columns, one after the other. The worker adds it. */
  table: Float64Array;
  csvHeader: string;
  coordinateCount: number;
  sampleCount: number;
  step: number;
  method: string;
  /** The event that has stopped it, or "". */
  endedBy: string;
  /** Why it could not be followed to its end, or "". */
  failure: string;
  warnings: string[];
}

/** An SVG that shows the motion from 0 to `lastTime` in its `playingTime`. */
export interface Picture { svg: string; playingTime: number; lastTime: number }

export interface Conserved {
  momenta: { name: string; value: number }[];
  energy: number | null;
  notes: string[];
}

/** The equilibrium or steady motion near the start, in words. */
interface AboutPoint { point: string; pointNotes: string[]; notes: string[] }

export interface Verdict extends AboutPoint { verdict: string; reason: string }

export interface Mode {
  kind: "oscillates" | "free" | "diverges" | "flutters" | "decays";
  hertz: number;
  growthRate: number;
  dampingRatio: number;
  /** Its largest entry is 1. */
  shape: { real: number; imaginary: number }[];
  picture: Picture | null;
}

export interface Modes extends AboutPoint { names: string[]; leaveOutDamping: boolean; modes: Mode[] }

/** The periodic motions over the range of the parameter that is the forcing's frequency. */
export interface Response {
  parameter: string;
  /** "rad/s" or "Hz". */
  unit: string;
  summary: string;
  /** Of the coordinates, the first of which have a chart each, as markup. */
  names: string[];
  charts: string[];
  /** The peaks and the bifurcations, in the curve's order. */
  points: { kind: string; value: number; amplitudes: number[] }[];
  /** Why it ends within the range, or "". */
  stopped: string;
}

export interface Answers {
  model: Model;
  motion: Motion;
  /** There is a close-up only if the bodies are specks in the picture. */
  picture: { picture: Picture | null; closeUp: Picture | null };
  equations: { latex: string };
  conserved: Conserved;
  verdict: Verdict;
  modes: Modes;
  /** There is a curve only if a parameter is such a frequency. */
  response: { curve: Response | null };
}

export type Question = keyof Answers;
export type Answer = Answers[Question] | Refusal;
