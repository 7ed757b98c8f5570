"""When do moving taps help? Eight networks on the scope task."""
