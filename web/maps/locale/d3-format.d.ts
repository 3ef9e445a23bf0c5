declare module "d3-format" {
  interface Definition {
    decimal: string;
    thousands: string;
    grouping: number[];
    currency: [before: string, after: string];
  }
  export function formatLocale(definition: Definition): {
    format(specifier: string): (value: number) => string;
  };
  /** Throws for one that is not valid. */
  export function formatSpecifier(specifier: string): { type: string };
}
