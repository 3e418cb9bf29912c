"""The paper's rule written out plainly: both prompts run afresh at every step."""

import torch

TOKENS = 8


@torch.inference_mode()
def reference(model, factual, counterfactual, stop_tokens, weight=1.0):
    reply = []
    for step in range(TOKENS):
        ends = (model(torch.tensor([x + reply]), logits_to_keep=1).logits[0, -1] for x in (factual, counterfactual))
        p, p_hat = (logits.softmax(-1) for logits in ends)
        token = int((p - weight * 0.3**step * p_hat).argmax())
        if token in stop_tokens:
            break
        reply.append(token)
    return reply
