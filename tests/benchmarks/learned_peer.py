"""scikit-learn's balanced linear SVM on sublinear tf-idf, cross-validated as one would write it.

python tests/benchmarks/learned_peer.py FILE.jsonl.gz [--multi-label]
"""

import gzip
import json
import sys

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

if __name__ == "__main__":
    with gzip.open(sys.argv[1]) as lines:
        rows = [json.loads(line) for line in lines]
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(row["content"] for row in rows)
    model, folds = LinearSVC(class_weight="balanced"), 10
    truth = [row["genres"][0] for row in rows]
    if "--multi-label" in sys.argv:
        model, folds = OneVsRestClassifier(model), 5
        truth = MultiLabelBinarizer().fit_transform(row["genres"] for row in rows)
    split = KFold(folds, shuffle=True, random_state=0)
    predicted = cross_val_predict(model, vectors, truth, cv=split)
    # With one genre an artist, micro-F1 is accuracy.
    print(json.dumps([f1_score(truth, predicted, average=mean) for mean in ("micro", "macro")]))
