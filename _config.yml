# `jupyter-book build .` and `make book` build the same site, through book/_tools/extension.
title: Compositional clustering in task structure learning
author: The ctsl contributors
# Only the pages of _toc.yml are read. This spares Sphinx a walk through the other folders.
exclude_patterns: [.*, course, tests, page.html]

execute:
  execute_notebooks: "off"  # the extension has papermill run them
  stderr_output: show  # the build's own audit refuses warnings, except at a reader's values

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, linkify]

html:
  use_multitoc_numbering: false
  extra_footer: An independent companion to Franklin &amp; Frank (2018), not the authors' work.

latex:
  use_jupyterbook_latex: false

repository:
  url: ""  # the build takes the address from the git remote

sphinx:
  recursive_update: true
  local_extensions: {book._tools.extension: .}
  config:
    # In place of Jupyter Book's longer list, part of which fetches scripts from other sites.
    extensions:
      - book._tools.extension
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments  # adds nothing, but Jupyter Book always configures it
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx-mathjax-offline
    language: en
    autodoc_member_order: bysource
    autodoc_mock_imports: [seaborn]  # which is slow to load, and appears in no signature
    autodoc_typehints: none
    myst_heading_anchors: 3
    myst_linkify_fuzzy_links: false
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    html_copy_source: false  # the build writes its own downloads
    html_static_path: [book/_static, ctsl/player]
    templates_path: [book/_tools/extension/templates]
    html_theme_options:
      enable_search_shortcuts: false  # or Sphinx takes "/" from a live cell, for its search
      footer_content_items: [extra-footer.html, versions.html]
      navbar_persistent: []  # or the menu button is dead on phones
      use_download_button: false
      use_fullscreen_button: false
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
