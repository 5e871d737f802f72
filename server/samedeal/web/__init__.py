"""What routes and pages share: the app, middleware, the socket transport and templates."""
