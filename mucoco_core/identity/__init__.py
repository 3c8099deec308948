"""DCT-ARAE's six constraints of identity: what a transfer should leave as it was."""
