"""An LSTM's pass over whole episodes, for training."""

from typing import Any

import torch
from torch import Tensor, nn


def unroll(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    """The LSTM's output after each of the [turn, episode, feature] inputs.

    The paper's learners update on one episode at a time. torch would then spend more on
    rearranging the weights than on using them, so that case goes to `_OneEpisode`.
    """
    if inputs.shape[1] > 1:
        outputs: Tensor = lstm(inputs)[0]
        return outputs
    from_input, from_output, input_bias, output_bias = lstm.all_weights[0]
    drive = nn.functional.linear(inputs[:, 0], from_input, input_bias + output_bias)
    outputs = _OneEpisode.apply(drive, from_output)  # type: ignore[no-untyped-call]
    return outputs[:, None]


class _OneEpisode(torch.autograd.Function):
    """Backpropagation through time, with one product for all turns' share of the gradient."""

    @staticmethod
    def forward(context: Any, drive: Tensor, weights: Tensor) -> Tensor:
        gates = drive.unflatten(1, (4, -1)).clone()
        outputs, cells = drive.new_zeros(2, len(drive) + 1, weights.shape[1]).unbind()
        for turn, gate in enumerate(gates):
            if turn:
                gate.view(-1).addmv_(weights, outputs[turn])
            write, keep, news, show = gate
            cells[turn + 1] = keep.sigmoid_() * cells[turn] + write.sigmoid_() * news.tanh_()
            outputs[turn + 1] = show.sigmoid_() * cells[turn + 1].tanh()
        context.save_for_backward(weights, gates, outputs, cells)
        return outputs[1:]

    @staticmethod
    def backward(context: Any, by_output: Tensor) -> tuple[Tensor, Tensor]:
        weights, gates, outputs, cells = context.saved_tensors
        write, keep, news, show = gates.unbind(1)
        shown = cells[1:].tanh()
        slopes = [
            news * write * (1 - write),
            cells[:-1] * keep * (1 - keep),
            write * (1 - news**2),
            shown * show * (1 - show),
        ]
        by_gate, through_cell = torch.stack(slopes, dim=1), show * (1 - shown**2)
        by_output, by_cell = by_output.clone(), torch.zeros_like(cells[0])
        for turn in reversed(range(len(gates))):
            by_cell.addcmul_(by_output[turn], through_cell[turn])
            by_gate[turn, :3].mul_(by_cell)
            by_gate[turn, 3].mul_(by_output[turn])
            by_cell.mul_(keep[turn])
            if turn:
                by_output[turn - 1].addmv_(weights.T, by_gate[turn].view(-1))
        by_drive = by_gate.flatten(1)
        return by_drive, by_drive.T @ outputs[:-1]
