import { fileName } from "@/lib/leaderboards/sheet";
import { dateTime } from "@/lib/support/format";
import { saveFile } from "./downloads";

// Turns a chart on the page, be it SVG or HTML, into a file of plain shapes and text that other programs can edit.

export type ImageFormat = "svg" | "png";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
/** Every system has one of these, and they are equally wide. */
const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
/** How far down a line's box those fonts have their baseline. */
const BASELINE = 0.8;
const PNG_SCALE = 3;
/** Safari draws no larger canvas. */
const CANVAS = { side: 16_384, pixels: 4096 ** 2 };
const NOT_DRAWN = "button, .sr-only, [data-not-drawn]";
const PAINTS = ["fill", "stroke"];
const LOOKS = ["stroke-width", "font-size", "font-weight", "text-anchor", "vector-effect"];

interface Titles {
  title: string;
  caption: string;
}

type Attributes = Record<string, string | number>;

function shape(name: string, attributes: Attributes, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) {
    element.setAttribute(key, String(typeof value === "number" ? Number(value.toFixed(2)) : value));
  }
  element.append(...children);
  return element;
}

const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true })!;

/** As it looks on white paper. Drawing programs know neither the site's variables nor its colour spaces. */
function hex(colour: string): string {
  if (colour === "none" || colour === "rgba(0, 0, 0, 0)") return "none";
  for (pixel.fillStyle of ["#fff", colour]) pixel.fillRect(0, 0, 1, 1);
  const channels = [...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

function copySvg(original: SVGSVGElement): SVGElement {
  const copy = original.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll("*")];
  [original, ...original.querySelectorAll("*")].forEach((element, index) => {
    const [style, twin] = [getComputedStyle(element), copies[index]!];
    for (const name of ["class", "style", "role", "tabindex"]) twin.removeAttribute(name);
    for (const name of PAINTS) twin.setAttribute(name, hex(style.getPropertyValue(name)));
    for (const name of LOOKS) twin.setAttribute(name, style.getPropertyValue(name));
  });
  const { x, y, width, height } = original.getBoundingClientRect();
  for (const [name, value] of Object.entries({ x, y, width, height, overflow: "visible" })) {
    copy.setAttribute(name, String(value));
  }
  return copy;
}

function drawBox(element: Element, style: CSSStyleDeclaration): SVGElement[] {
  const { x, y, width, height, right, bottom } = element.getBoundingClientRect();
  const fill = hex(style.backgroundColor);
  const edges = Object.entries({
    top: `M${x} ${y}H${right}`,
    right: `M${right} ${y}V${bottom}`,
    bottom: `M${x} ${bottom}H${right}`,
    left: `M${x} ${y}V${bottom}`,
  }).flatMap(([side, d]) => {
    const border = (part: string): string => style.getPropertyValue(`border-${side}-${part}`);
    const dashes = border("style") === "dashed" ? "4 3" : "none";
    return parseFloat(border("width")) ? { d, line: { stroke: hex(border("color")), "stroke-dasharray": dashes } } : [];
  });
  const outline = edges.length === 4 ? edges[0]?.line : undefined;
  const rx = Math.min(parseFloat(style.borderTopLeftRadius), width / 2, height / 2);
  return [
    ...(fill !== "none" || outline ? [shape("rect", { x, y, width, height, rx, fill, ...outline })] : []),
    ...(outline ? [] : edges.map(({ d, line }) => shape("path", { d, ...line }))),
  ];
}

/** One element for each line, where the browser has put it. */
function drawText(node: Text, style: CSSStyleDeclaration): SVGElement[] {
  const look = { fill: hex(style.color), "font-size": style.fontSize, "font-weight": style.fontWeight };
  const range = new Range();
  if (style.writingMode.startsWith("vertical")) {
    // A heading that stands on end is read upwards.
    range.selectNode(node);
    const { x, width, bottom } = range.getBoundingClientRect();
    const transform = `translate(${x + BASELINE * width} ${bottom}) rotate(-90)`;
    return [shape("text", { transform, ...look }, node.data.replace(/^ /, "\u00a0"))];
  }
  const lines: { place: DOMRect; text: string }[] = [];
  for (const { 0: letter, index } of node.data.matchAll(/\S ?/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.trimEnd().length);
    const [place, line] = [range.getBoundingClientRect(), lines.at(-1)];
    if (line && place.top < line.place.top + place.height / 2) line.text += letter;
    else lines.push({ place, text: letter });
  }
  return lines.map(({ place, text }) =>
    shape("text", { x: place.x, y: place.y + BASELINE * place.height, ...look }, text),
  );
}

function draw(element: Element): SVGElement[] {
  const style = getComputedStyle(element);
  if (element.matches(NOT_DRAWN) || style.display === "none" || style.visibility === "hidden") return [];
  if (element instanceof SVGSVGElement) return [copySvg(element)];
  const inside = [...element.childNodes].flatMap((node) =>
    node instanceof Text ? drawText(node, style) : node instanceof Element ? draw(node) : [],
  );
  return [...drawBox(element, style), ...inside];
}

function paragraph(textContent: string, className: string): HTMLElement {
  return Object.assign(document.createElement("p"), { textContent, className });
}

/** For that moment the page is light, and the figure has its captions and nothing cut off. No frame shows it. */
function drawFigure(figure: HTMLElement, { title, caption }: Titles): { text: string; width: number; height: number } {
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  const source = `Source: ${document.title}, ${location.href}, ${dateTime(new Date())}.`;
  const heading = paragraph(title, "text-base font-semibold");
  const subtitle = paragraph(caption, "mb-2 text-xs text-muted");
  const credit = paragraph(source, "mt-3 text-[11px] text-muted wrap-anywhere");
  const { className } = figure;
  try {
    dataset.theme = "light";
    figure.className =
      "**:max-h-none! **:overflow-visible! **:transition-none! [&_.truncate]:[inline-size:auto]! [&_.truncate]:max-w-none!";
    figure.style.setProperty("font-family", FONT);
    figure.prepend(heading, subtitle);
    figure.append(credit);
    const { x, y, bottom } = figure.getBoundingClientRect();
    const [width, height] = [figure.scrollWidth + 2 * MARGIN, Math.ceil(bottom - y) + 2 * MARGIN];
    const image = shape(
      "svg",
      { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
      shape("title", {}, title),
      shape("rect", { width, height, fill: "#ffffff" }),
      shape("g", { transform: `translate(${MARGIN - x} ${MARGIN - y})` }),
    );
    for (const part of draw(figure)) image.lastChild?.appendChild(part);
    // A name may hold a control character, which XML cannot.
    const text = new XMLSerializer().serializeToString(image).replace(/(?![\t\n])\p{Cc}/gu, "\uFFFD");
    return { text, width, height };
  } finally {
    for (const added of [heading, subtitle, credit]) added.remove();
    figure.className = className;
    figure.style.removeProperty("font-family");
    if (theme) dataset.theme = theme;
    else delete dataset.theme;
  }
}

async function toPng({ text, width, height }: ReturnType<typeof drawFigure>): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, CANVAS.side / Math.max(width, height), Math.sqrt(CANVAS.pixels / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function saveImage(figure: HTMLElement, titles: Titles, format: ImageFormat): Promise<void> {
  const drawing = drawFigure(figure, titles);
  const blob = format === "svg" ? new Blob([drawing.text], { type: "image/svg+xml" }) : await toPng(drawing);
  saveFile(blob, fileName(titles.title, format));
}
