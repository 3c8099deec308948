"""DCT-ARAE: unsupervised transfer between two domains through one shared latent space."""
