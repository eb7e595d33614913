/** Why a login failed. next-auth carries only a code from the server to the page. */
const REFUSALS = {
  credentials: "The email address or the password is wrong.",
  rate_limited: "There were too many wrong passwords. Try again in 15 minutes.",
  suspended: "This account is suspended. Ask an admin of this instance.",
  sign_up_closed: "No account here uses that GitHub login, and sign-up is not open.",
  email_taken: "An account with your GitHub email address exists. Log in with its password, then connect GitHub to it.",
  no_email: "GitHub gave no email address for your account. Add one there, or sign up with a password.",
  github_taken: "That GitHub login is already connected to another account.",
} as const;

export type Refusal = keyof typeof REFUSALS;

export function refusalMessage(code: string | undefined): string {
  return Object.hasOwn(REFUSALS, code ?? "") ? REFUSALS[code as Refusal] : "The login did not go through. Try again.";
}
