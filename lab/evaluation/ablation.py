"""The paper's Table 4, on KnowledgeNet: python -m lab.evaluation.ablation --data FOLDER"""

from typing import get_args

from factwalk.grounder.paper.grounding import PaperGrounder
from factwalk.grounder.paper.relations import Representation
from lab.evaluation import knowledgenet
from lab.evaluation.bench import bench_for, options

if __name__ == "__main__":
    arguments = options(__doc__).parse_args()
    for representation in get_args(Representation):
        bench = bench_for(arguments, method="paper", grounder=PaperGrounder(representation))
        print(f"{representation:8} {knowledgenet.evaluate(bench, arguments.data).total}")
