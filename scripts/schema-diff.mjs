// Prints the SQL that turns the database at DATABASE_URL into prisma/schema. Exits with 2 if there is any.
import { readdirSync, readFileSync, writeSync } from "node:fs";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import pg from "pg";

const SCHEMA_FOLDER = new URL("../prisma/schema/", import.meta.url);

// The adapter cannot read these catalogue types, so they are passed to it as text.
const CHAR = 18;
const READABLE_TYPES = { [CHAR]: 25, 1002: 1009, 1003: 1009 };

async function loadEngine() {
  globalThis.PRISMA_WASM_PANIC_REGISTRY = { set_message: console.error };
  const wasm = readFileSync(new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm")));
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
}

async function catalogueAdapter(connectionString) {
  const pool = new pg.Pool({ connectionString, max: 1 });
  const query = pool.query.bind(pool);
  let originalTypes = [];
  pool.query = async (...args) => {
    const result = await query(...args);
    originalTypes = result.fields.map((field) => field.dataTypeID);
    for (const field of result.fields) field.dataTypeID = READABLE_TYPES[field.dataTypeID] ?? field.dataTypeID;
    return result;
  };

  const factory = new PrismaPg(pool);
  const adapter = await factory.connect();
  const queryRaw = adapter.queryRaw.bind(adapter);
  adapter.queryRaw = async (request) => {
    const result = await queryRaw(request);
    const columnTypes = result.columnTypes.map((type, i) =>
      originalTypes[i] === CHAR ? ColumnTypeEnum.Character : type,
    );
    return { ...result, columnTypes };
  };
  factory.connect = async () => adapter;
  return bindMigrationAwareSqlAdapterFactory(factory);
}

await loadEngine();
const files = readdirSync(SCHEMA_FOLDER).map((path) => ({
  path,
  content: readFileSync(new URL(path, SCHEMA_FOLDER), "utf8"),
}));
const engine = await bindings.SchemaEngine.new(
  { datamodels: files.map(({ path, content }) => [path, content]) },
  () => {},
  await catalogueAdapter(process.env.DATABASE_URL),
);
const { stdout, exitCode } = await engine.diff({
  from: { tag: "schemaDatasource", files, configDir: "." },
  to: { tag: "schemaDatamodel", files },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});
writeSync(1, stdout);
process.exit(exitCode);
