import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pack } from "tar-stream";
import { sha256 } from "@/lib/digest";
import type { ImageBuild, ImageSpec, Snapshot } from "@/lib/sandbox";
import { tarEntries } from "@/lib/tar";
import type { Once, Prepared } from "@/worker/sandboxes/backend";
import { ask, LABELS, NOT_FOUND, type Client } from "./client";

const DOCKERFILE = ".faultline.Dockerfile";
const LOG_TAIL_LENGTH = 3000;

export function preparedTag({ prefix }: Client, id: string): string {
  return `${prefix}/case:${id}`;
}

function builtTag({ prefix }: Client, { fingerprint }: ImageBuild): string {
  return `${prefix}/image:${sha256(fingerprint)}`;
}

export async function findImage({ docker }: Client, name: string): Promise<Snapshot | null> {
  const image = await ask(`look for ${name}`, docker.getImage(name).inspect(), NOT_FOUND);
  return image && { id: image.Id };
}

export function ensureImage(client: Client, spec: ImageSpec, once: Once, name?: string): Promise<Snapshot> {
  const tag = "pull" in spec ? spec.pull : builtTag(client, spec);
  const label = `image ${name ?? ("pull" in spec ? spec.pull : spec.fingerprint.slice(0, 12))}`;
  async function make(): Promise<Snapshot> {
    if ("pull" in spec) await follow(`pull ${tag}`, client.docker.pull(tag));
    else await build(client, spec, label, once);
    const image = await findImage(client, tag);
    if (!image) throw new Error(`Docker stopped before ${label} was ready.`);
    return image;
  }
  return once(tag, label, () => findImage(client, tag), make);
}

async function build(client: Client, spec: ImageBuild, label: string, once: Once): Promise<void> {
  const tags = new Map<string, string>();
  for (const [name, dependency] of Object.entries(spec.dependencies)) {
    await ensureImage(client, dependency, once, name);
    tags.set(withoutLatest(name), builtTag(client, dependency));
  }
  const context = await withDockerfile(await spec.context?.(), renameImages(spec.dockerfile, tags));
  const labels = { [LABELS.instance]: client.instance, [LABELS.title]: label };
  const options = { t: builtTag(client, spec), dockerfile: DOCKERFILE, labels, forcerm: true };
  await follow(`build ${label}`, client.docker.buildImage(Readable.from([context]), options));
}

/** The name that a Dockerfile uses may be the user's own image, so the file is changed and that name is never tagged. */
function renameImages(dockerfile: string, tags: Map<string, string>): string {
  return dockerfile.replace(
    /(^[ \t]*FROM\s+(?:--\S+\s+)*|--from=)(\S+)/gim,
    (_, lead: string, name: string) => lead + (tags.get(withoutLatest(name)) ?? name),
  );
}

function withoutLatest(name: string): string {
  return name.replace(/:latest$/, "");
}

async function withDockerfile(context: Buffer | undefined, dockerfile: string): Promise<Buffer> {
  const archive = pack();
  if (context)
    for await (const { header, content } of tarEntries(context)) archive.entry(header, await buffer(content));
  archive.entry({ name: DOCKERFILE }, dockerfile);
  archive.finalize();
  return buffer(archive);
}

/** A pull or build reports failure inside its progress stream. */
async function follow(action: string, request: Promise<NodeJS.ReadableStream>): Promise<void> {
  let log = "";
  for await (const line of createInterface({ input: await ask(action, request) })) {
    const { stream = "", error } = JSON.parse(line.trim() || "{}") as { stream?: string; error?: string };
    log = (log + stream).slice(-LOG_TAIL_LENGTH);
    if (error) throw new Error(`Docker could not ${action}: ${error}\n${log}`.trim());
  }
}

export async function listImages({ docker, prefix, ownFilter }: Client): Promise<Prepared[]> {
  const listed: Prepared[] = [];
  for (const image of await ask("list images", docker.listImages({ filters: ownFilter }))) {
    const id = image.RepoTags?.find((tag) => tag.startsWith(`${prefix}/`));
    if (!id) continue;
    const kind = id.startsWith(`${prefix}/case:`) ? "case" : "image";
    // A prepared case is one layer on top of an image that it shares.
    const layers = kind === "case" ? await ask<{ Size: number }[]>("list images", docker.getImage(id).history()) : [];
    const label = image.Labels[LABELS.title] ?? id;
    listed.push({ id, kind, label, bytes: (layers[0] ?? image).Size, createdAt: new Date(image.Created * 1000) });
  }
  return listed;
}
