import NextLink from "next/link";
import type { ComponentProps, ReactElement } from "react";

/** Does not prefetch: a table of links would otherwise make the server render every one of them. */
export function Link(props: ComponentProps<typeof NextLink>): ReactElement {
  return <NextLink prefetch={false} {...props} />;
}
