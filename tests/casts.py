"""Two short books with people in them."""

_SCENES = [
    "Mr. Harrow went to the quay in Skerry. He was late. Mrs. Harrow stayed at Skerry. She sewed.",
    "Miss Rosalind Harrow, a girl of twenty, came down. She was cold. Rosalind smiled at her cat.",
    "“Come here, Rosie,” said Mrs. Harrow. “Is it you, Rosie?” asked Mr. Harrow, and he sat.",
    "“I am here,” said Rosalind, and she ran. The Petrel lay in Skerry, and the Petrel rolled.",
    "Rosalind laughed, for she knew. Rosalind walked in Skerry with her father. But Rosalind knew.",
    "“Good day,” said Captain Tarn. He bowed to Rosalind. Tarn looked at his boots.",
]
_ENDING = "At last Captain Jonas Tarn sailed with Ezra Quill. “Farewell,” said Quill. Quill waved."
ENGLISH = "# The Quay\n\n" + "\n\n".join([*_SCENES * 3, "# The Sea", _ENDING, _ENDING])

_MEETINGS = [
    "子岳曰：“可渡江。”沈舟谓子岳曰：“不可。”沈舟曰：“且往青州。”众人在青州住下。",
    "沈舟大喜，便与子岳同行。舟曰：“善。”子岳问曰：“何时？”沈舟引兵至青州。",
]
REVEALED = "其人姓陆，名青山，字子岳。"
_LATER = ["陆青山曰：“吾在此。”沈舟见陆青山，大惊。陆青山又令人备马。", "次日，子岳登塔。"]
CHINESE = "\n\n".join(["# 第一回", *_MEETINGS * 3, *_LATER * 2, "# 第二回", REVEALED, *_LATER])
