// Swagger UI parses the whole schema again for each part that it resolves, which takes seconds. No path refers to
// another, so it is given only the one that it wants.
const onePathAtATime = ({ fn: { resolveSubtree } }) => ({
  fn: {
    resolveSubtree(spec, at, options) {
      const paths = at[0] === "paths" ? { [at[1]]: spec.paths[at[1]] } : {};
      return resolveSubtree({ ...spec, paths }, at, options);
    },
  },
});

SwaggerUIBundle({
  dom_id: "#reference",
  spec: JSON.parse(document.getElementById("schema").textContent),
  plugins: [onePathAtATime],
  docExpansion: "none",
  defaultModelsExpandDepth: 0,
  deepLinking: true,
  filter: true,
  validatorUrl: null, // the default sends the schema's address to swagger.io
});
