format: jb-book
root: book/index
parts:
  - caption: Start
    chapters:
      - file: book/fifteen
      - file: book/why
      - file: book/play
  - caption: Foundations
    chapters:
      - file: book/foundations/planning
      - file: book/foundations/crp
      - file: book/foundations/clustering
      - file: book/foundations/agent
  - caption: The paper
    chapters:
      - file: book/paper/sim1
      - file: book/paper/sim2
      - file: book/paper/rooms
      - file: book/paper/information
      - file: book/paper/noise
      - file: book/paper/meta
  - caption: Beyond the paper
    chapters:
      - file: book/beyond/map
      - file: book/beyond/worth
      - file: book/beyond/hierarchy
      - file: book/beyond/robustness
      - file: book/beyond/experiment
      - file: book/beyond/classroom
  - caption: Conclusion
    chapters:
      - file: book/paper/discussion
  - caption: Supplements
    chapters:
      - file: book/paper/transitions
      - file: book/paper/entropy
  - caption: Does it replicate?
    chapters:
      - file: book/replication/verdicts
        sections:
          - file: book/evidence/planning
          - file: book/evidence/crp
          - file: book/evidence/clustering
          - file: book/evidence/agent
          - file: book/evidence/sim1
          - file: book/evidence/sim2
          - file: book/evidence/rooms
          - file: book/evidence/information
          - file: book/evidence/noise
          - file: book/evidence/meta
          - file: book/evidence/transitions
          - file: book/evidence/entropy
          - file: book/evidence/map
          - file: book/evidence/worth
          - file: book/evidence/hierarchy
          - file: book/evidence/robustness
          - file: book/evidence/experiment
          - file: book/evidence/classroom
      - file: book/replication/differences
      - file: book/replication/figures
  - caption: Reference
    chapters:
      - file: book/reference/progress
      - file: book/reference/tour
      - file: book/reference/howto
      - file: book/reference/api
      - file: book/reference/notation
      - file: book/reference/glossary
      - file: book/reference/instructors
        sections:
          - file: book/course/short
          - file: book/course/club
          - file: book/course/class1
          - file: book/course/class2
          - file: book/course/class3
      - file: book/reference/building
      - file: book/reference/performance
      - file: book/reference/bibliography
  - caption: For contributors
    chapters:
      - file: book/reference/package
      - file: book/reference/writing
      - file: book/reference/contributing
