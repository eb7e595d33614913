import type { ComponentProps, ReactElement } from "react";
import { cx } from "./cx";

/**
 * Styles plain `thead`, `tr`, `th` and `td`; class `num` sets a cell's figures to the right.
 * On a narrow screen it scrolls sideways, by keyboard too.
 */
export function Table({ label, className, ...props }: { label: string } & ComponentProps<"table">): ReactElement {
  return (
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={cx("data-table", className)} {...props} />
    </div>
  );
}
