format: jb-book
root: book/index
parts:
  - caption: The algorithm
    chapters:
      - file: book/01-theory
      - file: book/02-distances
      - file: book/03-loop
      - file: book/04-scikit-learn
  - caption: Better answers
    chapters:
      - file: book/05-local-minima
      - file: book/06-split-merge
      - file: book/07-bisecting
      - file: book/08-search
  - caption: In practice
    chapters:
      - file: book/09-choosing-k
      - file: book/10-maps
      - file: book/11-your-data
      - file: book/template
      - file: book/12-speed
  - caption: At work
    chapters:
      - file: book/13-customers
      - file: book/14-texts
      - file: book/15-compression
  - caption: Relatives
    chapters:
      - file: book/16-mixtures
      - file: book/17-relatives
  - caption: Worksheets # The menu shows these as a few rows of numbers.
    chapters:
      - { file: book/exercises/01-theory, title: "1" }
      - { file: book/exercises/02-distances, title: "2" }
      - { file: book/exercises/03-loop, title: "3" }
      - { file: book/exercises/04-scikit-learn, title: "4" }
      - { file: book/exercises/05-local-minima, title: "5" }
      - { file: book/exercises/06-split-merge, title: "6" }
      - { file: book/exercises/07-bisecting, title: "7" }
      - { file: book/exercises/08-search, title: "8" }
      - { file: book/exercises/09-choosing-k, title: "9" }
      - { file: book/exercises/10-maps, title: "10" }
      - { file: book/exercises/11-your-data, title: "11" }
      - { file: book/exercises/12-speed, title: "12" }
      - { file: book/exercises/13-customers, title: "13" }
      - { file: book/exercises/14-texts, title: "14" }
      - { file: book/exercises/15-compression, title: "15" }
      - { file: book/exercises/16-mixtures, title: "16" }
      - { file: book/exercises/17-relatives, title: "17" }
      - { file: book/exercises/capstone, title: Capstone }
      - { file: book/exercises/project, title: Project }
      - { file: book/exercises/personal, title: Personal }
  - caption: Teaching
    chapters:
      - file: book/teaching/guide
      - file: book/teaching/grading
      - file: book/teaching/paper
  - caption: Reference
    chapters:
      - file: book/run
      - file: book/reference/summary
      - file: book/appendix
      - file: book/reference/glossary
      - file: book/reference/troubleshooting
      - file: book/reference/api
      - file: book/reference/benchmarks
      - file: book/reference/reading
