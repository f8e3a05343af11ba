"""Fuse a colour pair with an exported graph, and no emberfuse. Needs numpy, onnxruntime and pillow.

emberfuse export --method lite -o lite.onnx
python fuse_with_onnx.py lite.onnx ir.png vis.png fused.png
"""

import sys

import numpy as np
import onnxruntime
from PIL import Image

graph_path, ir_path, vis_path, output_path = sys.argv[1:]

colour = Image.open(vis_path).convert("RGB")
ir, vis = (np.asarray(image.convert("L"), np.float32) / 255 for image in (Image.open(ir_path), colour))

session = onnxruntime.InferenceSession(graph_path)
(fused,) = session.run(["fused"], {"ir": ir[None, None], "vis": vis[None, None]})

# Adding the change of brightness to all three channels keeps the visible picture's chroma.
picture = np.asarray(colour) + 255 * (fused[0, 0] - vis)[..., None]
Image.fromarray(picture.round().clip(0, 255).astype(np.uint8)).save(output_path)
