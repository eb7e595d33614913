import type { Figure } from "./figure";

const { default: measure } = (await import(`./${process.argv[2]}`)) as { default: () => Promise<Figure[]> };
process.send?.(await measure(), () => process.exit());
