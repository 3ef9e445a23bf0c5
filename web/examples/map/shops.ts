/** Made-up figures: sales in thousands of euros, and growth in per cent. */
export const shops = [
  { shop: "Paris", lon: 2.35, lat: 48.86, sales: 940, growth: 3.1 },
  { shop: "Lyon", lon: 4.84, lat: 45.76, sales: 410, growth: 8.4 },
  { shop: "Bordeaux", lon: -0.58, lat: 44.84, sales: 260, growth: -2.5 },
  { shop: "Madrid", lon: -3.7, lat: 40.42, sales: 620, growth: 11.2 },
  { shop: "Milan", lon: 9.19, lat: 45.46, sales: 530, growth: 0.6 },
  { shop: "Munich", lon: 11.58, lat: 48.14, sales: 480, growth: -4.3 },
  { shop: "Berlin", lon: 13.4, lat: 52.52, sales: 710, growth: 5.9 },
  { shop: "Vienna", lon: 16.37, lat: 48.21, sales: 190, growth: 14.8 },
];
