"""What runs a network: NumPy, with autograd for gradients, or Keras on TensorFlow."""
