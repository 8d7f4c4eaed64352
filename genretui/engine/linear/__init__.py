"""One layer of weights on tf-idf vectors: the perceptron, softmax and sigmoid models."""
