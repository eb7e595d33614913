/** Someone who is logged in or holds a token. */
export interface Actor {
  /** Null for the operator on the server, and for the instance itself. */
  id: string | null;
  role: "admin" | "member";
  trusted: boolean;
}

/** Null is a visitor. */
export type Viewer = Actor | null;

export const OPERATOR: Actor = { id: null, role: "admin", trusted: true };
