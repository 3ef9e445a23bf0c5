"""`tabwire.Map`: the studio, called from Python."""
