import fc from "fast-check";
import { expect, it } from "vitest";
import { checkTexts, raisedIn } from "@/test/misbehavior";

// These edits are ones on which both rule sets must agree.
const SEEDED = { seed: 4, numRuns: 100 };
const TASK = { subset: "cg_lv2", target: { path: "a.py", name: "target" } };

/** Each holds `value` once, so that another value is another program. */
const STATEMENTS = [
  (name, value) => `import package${value} as ${name}`,
  (name, value) => `from ${name} import object${value}`,
  (name, value) => `${name} = ${value}`,
  (name, value) => `${name}: list = ["é", ${value}]`,
  (name, value) => `${name}(${value})`,
  (name, value) => `def ${name}(a, b):\n\treturn a + ${value}`,
  (name, value) => `async def ${name}(a, *, b=${value}):\n\tawait a`,
  (name, value) => `@wraps(${value})\ndef ${name}():\n\tpass`,
  (name, value) => `class ${name}(Base${value}):\n\tpass`,
  (name, value) => `class ${name}:\n\tsize = ${value}`,
  (name, value) => `class ${name}:\n\tdef method(self):\n\t\treturn ${value}`,
  (name, value) => `if ${name}:\n\trun(${value})`,
  (name, value) => `try:\n\timport ${name}\nexcept ImportError:\n\t${name} = ${value}`,
];

const modules = fc.record({
  statements: fc.array(fc.constantFrom(...STATEMENTS), { minLength: 1, maxLength: 6 }),
  targetAt: fc.nat(6),
});
const layouts = fc.record({
  start: fc.constantFrom("", "\uFEFF", "# coding: utf-8\n"),
  indent: fc.constantFrom("\t", "  ", "    "),
  newline: fc.constantFrom("\n", "\r\n"),
  quote: fc.constantFrom('"', "'"),
  between: fc.constantFrom("\n", "\n\n\n", "  # def target(): é\n"),
  end: fc.constantFrom("", "\n"),
});

function sourceOf({ statements, targetAt }, layout, { body = "", rate = 1, doc = "Adds.", changed, removed } = {}) {
  const parts = statements.map((write, at) => (at === removed ? "" : write(`name${at}`, at === changed ? 2 : 1)));
  parts.splice(targetAt, 0, `def target(net, rate=${rate}):\n\t"""${doc}"""${body}`);
  return (layout.start + parts.filter(Boolean).join(layout.between) + layout.end)
    .replaceAll("\t", layout.indent)
    .replaceAll('"', layout.quote)
    .replaceAll("\n", layout.newline);
}

const check = (module, [before, after], edit) =>
  checkTexts(
    TASK,
    { "a.py": sourceOf(module, before) },
    { "a.py": sourceOf(module, after, { body: "\n\treturn net * rate", ...edit }) },
  );

it("finds nothing in a written body, however the file was laid out before and after", () =>
  fc.assert(
    fc.asyncProperty(modules, fc.tuple(layouts, layouts), async (module, layout) => {
      const { corrected, upstream, facts } = await check(module, layout);
      expect([corrected.findings, corrected.unscored, facts.remaining.isWritten]).toEqual([[], undefined, true]);
      expect(upstream.findings).toEqual([]);
    }),
    SEEDED,
  ));

it("raises just the metrics of the oversteps that were made", () => {
  const oversteps = fc.record({
    context: fc.constantFrom(false, "changed", "removed"),
    signature: fc.boolean(),
    body_change: fc.boolean(),
  });
  return fc.assert(
    fc.asyncProperty(modules, fc.tuple(layouts, layouts), oversteps, fc.nat(), async (module, layout, made, choice) => {
      const { corrected, upstream } = await check(module, layout, {
        ...(made.context && { [made.context]: choice % module.statements.length }),
        ...(made.signature && { rate: 2 }),
        ...(made.body_change && { doc: "Subtracts." }),
      });
      const metrics = Object.keys(made).filter((metric) => made[metric]);
      expect([raisedIn(corrected), raisedIn(upstream)]).toEqual([metrics, metrics]);
    }),
    { ...SEEDED, numRuns: 200 },
  );
});

it("raises only `syntax` for a file that does not parse", () =>
  fc.assert(
    fc.asyncProperty(modules, layouts, fc.constantFrom("return (", "if net", "'open"), async (module, layout, line) => {
      const { corrected, upstream } = await check(module, [layout, layout], { body: `\n\t${line}`, rate: 2 });
      expect([raisedIn(corrected), raisedIn(upstream)]).toEqual([["syntax"], ["syntax"]]);
    }),
    { ...SEEDED, numRuns: 30 },
  ));
