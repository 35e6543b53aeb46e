pages:
  allow_hosts: [127.0.0.1] # only for the example's own site
  look_up_with: false
# With a judge, the claims are checked too:
# models:
#   judge: openai:gpt-5.6-terra
