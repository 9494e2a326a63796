// The server holds each request for a few seconds, so this is no busy loop.
setTimeout(() => location.reload(), 1000);
