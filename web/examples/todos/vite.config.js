const { OPENAI_API_KEY, OPENAI_BASE_URL = "https://api.openai.com/v1" } = process.env;

// The key stays here, because run code can read all that is in the page.
const provider = {
  target: OPENAI_BASE_URL,
  changeOrigin: true,
  headers: { authorization: `Bearer ${OPENAI_API_KEY}` },
  // Other sites that the person has open must not spend it.
  bypass: ({ headers }) => (headers["sec-fetch-site"] === "same-origin" ? undefined : false),
};

export default { server: { port: 8766, proxy: { "^/responses$": provider } } };
