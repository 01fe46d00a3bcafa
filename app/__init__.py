"""The web service: routes in `api` call `services`, which call `storage`."""
