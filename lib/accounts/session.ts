import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { actorOfCookie } from "./logins";
import type { Actor, Viewer } from "./viewer";

/** For pages. It makes the page dynamic, so one that is cached whole must not call it. */
export const currentViewer = cache(async (): Promise<Viewer> => actorOfCookie(await headers()));

/** Sends a visitor to log in, and from there back to `path`. */
export async function requireLogin(path: string): Promise<Actor> {
  return (await currentViewer()) ?? redirect(`/login?next=${encodeURIComponent(path)}`);
}
