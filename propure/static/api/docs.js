SwaggerUIBundle({
  dom_id: "#reference",
  spec: JSON.parse(document.getElementById("schema").textContent),
  deepLinking: true,
  filter: true,
  validatorUrl: null, // the default sends the schema's address to swagger.io
});
