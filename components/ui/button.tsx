import type { ComponentProps, ReactElement } from "react";
import { cx } from "./cx";
import { Link } from "./link";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent hover:opacity-90",
  secondary: "border-line-strong/70 bg-surface hover:bg-subtle",
  ghost: "border-transparent text-muted hover:bg-subtle hover:text-ink",
  danger: "border-fail/40 bg-surface text-fail hover:bg-fail-soft",
};
const SIZES = { sm: "h-7 px-2.5 text-xs", md: "h-9 px-3.5 text-sm" };

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

/** For what must look like a button and cannot be one, such as a download's `<a>`. */
export function buttonClass({ variant = "secondary", size = "md", className }: ButtonLook = {}): string {
  return cx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap",
    "transition-colors disabled:cursor-not-allowed disabled:opacity-50",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export function Button({ variant, size, className, ...props }: ButtonLook & ComponentProps<"button">): ReactElement {
  return <button type="button" className={buttonClass({ variant, size, className })} {...props} />;
}

export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: ButtonLook & ComponentProps<typeof Link>): ReactElement {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}
