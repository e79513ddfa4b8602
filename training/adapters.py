"""Low-rank adapters (LoRA) on a published model, saved in the form that `quoth.models.text.bert` merges."""

import random

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn
from transformers import AutoModel, AutoModelForSequenceClassification

from quoth.models.checkpoint import fetch
from quoth.models.text.model import load_tokenizer

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALF = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()
LOW_RANK_GAIN = 2

# cuDNN plans anew for each shape, and nearly every batch here has a new one.
torch.backends.cuda.enable_cudnn_sdp(False)


def seed(value):
    random.seed(value)
    torch.manual_seed(value)


class LowRank(nn.Module):
    def __init__(self, linear, rank):
        super().__init__()
        self.linear = linear
        self.down = nn.Parameter(torch.randn(rank, linear.in_features) / linear.in_features**0.5 / 2)
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))

    def forward(self, x):
        return self.linear(x) + LOW_RANK_GAIN * (x @ self.down.T) @ self.up.T


class Adapted(nn.Module):
    """A frozen checkpoint with adapters on its layers, and a new head of `outputs` logits a token."""

    def __init__(self, name, rank, outputs):
        super().__init__()
        self.checkpoint = fetch(name)
        self.tokenizer = load_tokenizer(self.checkpoint.folder)
        self.classifies = "SequenceClassification" in self.checkpoint.config["architectures"][0]
        loader = AutoModelForSequenceClassification if self.classifies else AutoModel
        self.model = loader.from_pretrained(self.checkpoint.folder, dtype=torch.float32).requires_grad_(False)
        body = self.model.base_model
        for path, module in list(body.named_modules()):
            if path.startswith("encoder.") and isinstance(module, nn.Linear):
                body.set_submodule(path, LowRank(module, rank))
        self.head = nn.Linear(self.model.config.hidden_size, outputs)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        self.to(DEVICE)

    def forward(self, encodings):
        """Token logits `[texts, tokens, outputs]`, and the classifier's score of each text or None."""
        output, _ = self._run(encodings)
        scores = output.logits[:, 0].float().cpu() if self.classifies else None
        return self.head(output.hidden_states[-1].float()).cpu(), scores

    def embed(self, texts):
        output, mask = self._run(self.tokenizer.encode_batch(texts))
        return nn.functional.normalize((output.hidden_states[-1].float() * mask[..., None]).sum(1))

    def _run(self, encodings):
        ids = np.full((len(encodings), max(map(len, encodings))), self.model.config.pad_token_id)
        types, mask = np.zeros_like(ids), np.zeros_like(ids)
        for row, encoding in enumerate(encodings):
            used = slice(len(encoding))
            ids[row, used], types[row, used], mask[row, used] = encoding.ids, encoding.type_ids, 1
        inputs = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
        inputs = {
            name: torch.from_numpy(array).to(DEVICE, non_blocking=True) for name, array in inputs.items()
        }
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HALF):
            return self.model(**inputs, output_hidden_states=True), inputs["attention_mask"]

    def save(self, path, **extra):
        tensors = {"head.weight": self.head.weight, "head.bias": self.head.bias, **extra}
        for name, module in self.model.base_model.named_modules():
            if isinstance(module, LowRank):
                tensors |= {
                    f"{name}.weight.down": module.down,
                    f"{name}.weight.up": LOW_RANK_GAIN * module.up,
                }
        save_file({name: tensor.detach().half().cpu().numpy() for name, tensor in tensors.items()}, path)


def fit(model, examples, loss_of, *, epochs, batch, rate):
    """AdamW with a short warm-up and a linear decay; `loss_of` takes a list of examples."""
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, rate, weight_decay=0.05)
    steps = epochs * -(-len(examples) // batch)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(15 * (step + 1), steps - step) / steps
    )
    model.train()
    for epoch in range(epochs):
        shuffled, losses = random.sample(examples, len(examples)), []
        for first in range(0, len(shuffled), batch):
            loss = loss_of(shuffled[first : first + batch])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(trained, 1.0)
            for parameter in trained:  # One overflow in half precision must not spoil the run.
                if parameter.grad is not None:
                    parameter.grad.nan_to_num_(0, 0, 0)
            optimiser.step()
            schedule.step()
            losses.append(loss.detach())
        print(f"epoch {epoch + 1}: loss {torch.stack(losses).mean():.3f}", flush=True)
    model.eval()
