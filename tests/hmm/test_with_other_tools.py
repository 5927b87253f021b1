"""The HMM in scikit-learn's tools, and with what other topic models export."""

from collections import UserDict
from functools import partial

import numpy as np
import pytest
from scipy.sparse import csr_matrix

import fhmm

TEXTS = ["Ships left the harbour. The harbour has ships.", "Bread is in the oven. The oven bakes bread."]
CORPUS = fhmm.Corpus.from_texts(TEXTS)
EMISSION = np.array([[0.8, 0.1, 0.1], [0.1, 0.1, 0.8]])
IDS = {"oven": 2, "ships": 0, "bread": 1}


def test_it_ends_a_pipeline_and_a_clone_keeps_its_fitted_start():
    sklearn = pytest.importorskip("sklearn")
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    hmm = fhmm.ForgetfulHMM(init=fhmm.GaP(2).fit(CORPUS)).fit(CORPUS)
    assert not hasattr(sklearn.clone(hmm), "n_iter_")
    read = FunctionTransformer(partial(fhmm.Corpus.from_texts, vocabulary=CORPUS.vocabulary))
    pipeline = make_pipeline(read, sklearn.clone(hmm)).fit(TEXTS)
    np.testing.assert_array_equal(pipeline.transform(TEXTS), hmm.transform(CORPUS))
    assert pipeline.score(TEXTS) == hmm.score(CORPUS)


@pytest.mark.parametrize(
    ("emission", "message"),
    [(EMISSION.T, "Transpose"), (EMISSION * 10, "Divide each row"), (csr_matrix(EMISSION), "dense .* csr_matrix")],
)
def test_emissions_in_another_form_get_the_advice_that_mends_them(emission, message):
    with pytest.raises(ValueError, match=message):
        fhmm.ForgetfulHMM.from_parameters(emission, [0.5, 0.5], [0.1, 0.1])


@pytest.mark.parametrize("vocabulary", [IDS, IDS.keys(), UserDict(IDS), 3])
def test_a_vocabulary_without_an_order_of_ids_is_refused(vocabulary):
    with pytest.raises(TypeError, match="in the order of their ids"):
        fhmm.ForgetfulHMM.from_parameters(EMISSION, [0.5, 0.5], [0.1, 0.1], vocabulary)


@pytest.mark.parametrize("model", [fhmm.GaP, fhmm.NMF, fhmm.ForgetfulHMM])
def test_a_folder_is_no_checkpoint(model, tmp_path):
    with pytest.raises(IsADirectoryError, match="checkpoint must name the file"):
        model(2).fit(CORPUS, checkpoint=f"{tmp_path}/")
    assert not list(tmp_path.iterdir())
