"""What the tests share: servers, racers and sample positions."""
