"""Every kernel runs this first. Collecting garbage less often makes imports a fifth faster."""

__import__("gc").set_threshold(50_000)
