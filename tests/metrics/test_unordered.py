import numpy as np
import pytest

from fhmm import metrics


@pytest.mark.parametrize("lengths", [{7, 5}, {7: "a", 5: "b"}, np.array(12)])
def test_lengths_without_an_order_are_refused(lengths):
    with pytest.raises(ValueError, match="reference must be the lengths of the segments"):
        metrics.pk(lengths, [7, 5])
