"""From a catalogue to the numbers that are fitted."""
