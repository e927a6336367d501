/** The part of a Jupyter widget model that the modules use. */
export interface Model<State> {
  get<Key extends keyof State>(key: Key): State[Key];
  set<Key extends keyof State>(key: Key, value: State[Key]): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
  comm_live?: boolean;
  widget_manager: { get_model(id: string): Promise<any> };
}

/** A part's state: `Store` in corrmagic/views/live/parts.py. */
export type Store<Content, Chosen = null> = Model<{ content: Content; chosen: Chosen | null; status: string }>;

export interface View<Content, Chosen> {
  store: Store<Content, Chosen>;
  el: HTMLElement;
  /** Listens to the store for as long as the view lives. */
  listen(event: string, listener: (message: any) => void): void;
  /** Is aborted when the view goes. */
  signal: AbortSignal;
}

export type Render<Content, Chosen = null> = (view: View<Content, Chosen>) => void | (() => void);

declare global {
  /** The output that a script of a notebook runs in, where the front end provides it. */
  const element: unknown;
}

/** What `Overlay` in corrmagic/views/live/overlay.py sends. */
export interface Overlaid {
  alt: string;
  /** The values at the left and right edges of the plot, then at the lower and upper ones. */
  ends: number[][];
  /** Floats: all the ids, then all x, then all y. */
  points: DataView;
  /** The points' marks in turn. One with a style is painted in the page, and bqplot draws the others. */
  marks: { count: number; style: { colour: string; shape: string; size: number; opacity: number } | null }[];
  tips: string[] | null;
  /** For x and for y, the edges and heights of a histogram's bars. */
  margins: [number[], number[]][];
  canClick: boolean;
  canSelect?: boolean;
  canZoom?: boolean;
  isZoomed?: boolean;
}
