title: K-Means, Step by Step
author: ""
only_build_toc_files: true
exclude_patterns: [".*", dist]

execute:
  execute_notebooks: force
  timeout: 300
  stderr_output: error
  show_tb: true

parse:
  myst_enable_extensions: [dollarmath, amsmath, deflist]

html:
  favicon: book/_static/icon.svg

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: kmeans-step-by-step.tex

sphinx:
  local_extensions: { tools.layout: . } # puts this folder on the import path
  config:
    # In place of Jupyter Book's longer list, some of which can load scripts from other sites.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_external_toc
      - sphinx_book_theme
      - sphinx_comments # does nothing here, but Jupyter Book insists on configuring it
      - sphinx_copybutton
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - tools.layout
      - tools.finding
      - tools.reference
      - tools.printing
      - tools.downloads
      - tools.teaching.pages
      - tools.teaching.quizzes
    language: en
    numfig: false
    myst_heading_anchors: 3

    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: literal
    toc_object_entries_show_parents: hide
    # Types in docstrings are prose ("array of shape (n, d)"), not names to link to.
    napoleon_use_param: false
    napoleon_use_keyword: false
    napoleon_use_rtype: false
    napoleon_attr_annotations: false # or each field shows its raw NumPy type
    napoleon_custom_sections: [[Attributes, params_style]]

    copybutton_exclude: .linenos, .gp, .go # prompts, and what an example prints

    templates_path: [book/_templates]
    html_static_path: [book/_static]
    html_css_files: [book.css, finding.css, fitting.css, print.css]
    html_js_files: [book.js, cards.js, fitting.js]
    html_context: { default_mode: auto }
    html_copy_source: false
    html_domain_indices: false
    html_use_index: false
    html_theme_options:
      home_page_in_toc: false
      search_bar_text: Search this book
      toc_title: On this page
      article_header_end: [download-notebook, article-header-buttons]
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: []
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark-high-contrast
    # MathJax's menu offers features that it would fetch from another site.
    mathjax3_config: { options: { enableMenu: false } }

    latex_additional_files: [tools/print.sty]
    latex_domain_indices: false
    latex_show_urls: footnote
    latex_table_style: [booktabs]
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside
      fncychap: ""
      figure_align: H
      makeindex: ""
      printindex: ""
      fontpkg: |
        \usepackage{unicode-math, xeCJK}
        \setmainfont{TeX Gyre Pagella}
        \setmathfont{TeX Gyre Pagella Math}
        \setsansfont{TeX Gyre Heros}[Scale=MatchLowercase]
        \setmonofont{DejaVu Sans Mono}[Scale=0.8, HyphenChar=None]
        \setCJKmainfont{Noto Serif CJK SC}
        \setCJKsansfont{Noto Sans CJK SC}
        \setCJKmonofont{Noto Sans CJK SC}
      maketitle: \booktitlepage
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      fvset: \fvset{fontsize=\codesize}
      sphinxsetup: >-
        hmargin=2.4cm, vmargin=2.6cm, HeaderFamily=\bfseries, TitleColor={gray}{0},
        InnerLinkColor={HTML}{005F96}, OuterLinkColor={HTML}{005F96},
        VerbatimColor={gray}{0.96}, verbatimwithframe=false, verbatimforcewraps,
        verbatimhintsturnover=false, pre_border-radius=0pt
      preamble: \usepackage{print}
