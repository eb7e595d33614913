import { signIn } from "next-auth/react";
import { refusalMessage } from "@/lib/accounts/refusals";

/** Loads the next page afresh, since nothing that the browser holds of the site was made for this person. */
export async function logIn(email: string | undefined, password: string | undefined, next: string): Promise<void> {
  const result = await signIn("credentials", { email, password, redirect: false });
  if (!result.ok || result.error) throw new Error(refusalMessage(result.code));
  window.location.assign(next);
}
