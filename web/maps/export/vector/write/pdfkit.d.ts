// The published types of these would bring Node's globals into the page's code.

declare module "pdfkit" {
  type Color = number[];
  interface Gradient {
    stop(offset: number, color: Color, opacity: number): this;
  }
  interface Reference {
    end(): void;
  }
  export class PDFDocument {
    constructor(options: object);
    page: { resources: { data: Record<string, unknown> } };
    _root: { data: Record<string, unknown> };
    ref(data: object): Reference;
    addContent(operators: string): this;
    save(): this;
    restore(): this;
    transform(...matrix: number[]): this;
    path(d: string): this;
    clip(): this;
    fill(): this;
    stroke(): this;
    fillAndStroke(): this;
    fillColor(color: Color | Gradient, opacity?: number): this;
    fillOpacity(opacity: number): this;
    strokeColor(color: Color, opacity: number): this;
    lineWidth(width: number): this;
    lineCap(cap: string): this;
    lineJoin(join: string): this;
    linearGradient(...ends: number[]): Gradient;
    registerFont(name: string, file: Uint8Array, family?: string): this;
    font(name: string, size: number): this;
    text(text: string, x: number, y: number, options: object): this;
    image(address: string, x: number, y: number, options: object): this;
    markContent(tag: string, options: object): this;
    endMarkedContent(): this;
    end(): void;
  }
}

declare module "pdfkit/output" {
  export function toBlob(document: unknown): Promise<Blob>;
}

declare module "fontkit" {
  export interface Font {
    unitsPerEm: number;
    hasGlyphForCodePoint(code: number): boolean;
    layout(
      text: string,
      features?: object,
    ): {
      advanceWidth: number;
      glyphs: { path: { transform(...matrix: number[]): { toSVG(): string } } }[];
      positions: { xAdvance: number; xOffset: number; yOffset: number }[];
    };
  }
  export function create(file: Uint8Array): Font;
}
