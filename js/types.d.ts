/** The part of anywidget's front-end interface that the modules use. */
export interface Model<State> {
  get<Key extends keyof State>(key: Key): State[Key];
  set<Key extends keyof State>(key: Key, value: State[Key]): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}

export type Render<State> = (view: { model: Model<State>; el: HTMLElement }) => void | (() => void);
