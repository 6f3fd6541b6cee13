window.SwaggerUIBundle({
  url: '/api/docs/openapi.json',
  dom_id: '#api',
  deepLinking: true,
  docExpansion: 'list',
  filter: true,
  // The default sends the address of the document to an outside service.
  validatorUrl: null,
});
