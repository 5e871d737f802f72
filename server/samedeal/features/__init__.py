"""One package for each feature, with its logic, keys, Lua, routes and pages."""
